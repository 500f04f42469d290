# Experiment 2: the language. 48 noun phrases, 14 wh-phrases and 6 verbs give 21,888 sentences:
# 13,824 statements, 4,032 subject questions and 4,032 object questions, with a derivation each.
ε :: =v =d d= c
ε :: =v =d q= c
did :: =d =v q= c

who :: q
what :: q
which :: =n q

cut :: v
hit :: v
hurt :: v
beat :: v
cast :: v
upset :: v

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
