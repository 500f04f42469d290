# Experiment 2: the learner's 49 items. A question of questions.mg has two derivations here,
# one with wh-movement and one without.
ε :: =v c
did :: =v d= c
ε :: =v +wh c
did :: =v +wh c

who :: d
what :: d
which :: =n d
who :: d -wh
what :: d -wh
which :: =n d -wh

# Each verb is spelt alike in the past tense and after did.
cut :: =d d= v
hit :: =d d= v
hurt :: =d d= v
beat :: =d d= v
cast :: =d d= v
upset :: =d d= v
# Without movement, an object question needs a verb that has no object.
cut :: d= v
hit :: d= v
hurt :: d= v
beat :: d= v
cast :: d= v
upset :: d= v

the :: =n d
this :: =n d
every :: =n d
someone :: d
something :: d
everyone :: d
everything :: d
nobody :: d
nothing :: d
anyone :: d
anything :: d
somebody :: d
everybody :: d
you :: d
it :: d
otter :: n
baker :: n
kite :: n
drum :: n
barn :: n
farmer :: n
ladder :: n
melon :: n
basket :: n
lantern :: n
goat :: n
wheel :: n
