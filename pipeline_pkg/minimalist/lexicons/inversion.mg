# English questions, with auxiliary inversion by head movement and wh-movement:
#   the otter will eat the melon       will the otter eat the melon
#   what has the otter been eating     which otter is sleeping
notation: stabler

ε :: =t c                # a statement
ε :: =>t c               # a yes-no question: the auxiliary rises to c
ε :: =>t +wh c           # a wh-question

# The highest auxiliary rises to t, and the subject moves past it for case.
will :: =v +k t
can :: =v +k t
ε :: =>aux +k t
does :: =main aux
has :: =en aux
is :: =ing aux

have :: =en v
be :: =ing v
been :: =ing en
ε :: =main v

eat :: =obj =d main
eaten :: =obj =d en
eating :: =obj =d ing
see :: =obj =d main
seen :: =obj =d en
seeing :: =obj =d ing
sleep :: =d main
slept :: =d en
sleeping :: =d ing

# Subjects need case, and objects get it where they stand.
the :: =n d -k
the :: =n obj
which :: =n d -k -wh
which :: =n obj -wh
who :: d -k -wh
who :: obj -wh
what :: d -k -wh
what :: obj -wh
otter :: n
baker :: n
melon :: n
