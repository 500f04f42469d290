# Experiment 1: 24 items, with recursion and no movement. The weights are the true probabilities.
ε :: =v c @ 0.93
but :: =v c= c @ 0.07

rests :: d= v @ 0.46
hums :: d= v @ 0.05
carries :: =d d= v @ 0.27
paints :: =d d= v @ 0.03
hands :: =d =d d= v @ 0.02
hopes :: =c d= v @ 0.07
today :: v= v @ 0.06
behind :: =d v= v @ 0.04

a :: =n d @ 0.40
this :: =n d @ 0.07
no :: =n d @ 0.03
someone :: d @ 0.41
nobody :: d @ 0.06
or :: =d d= d @ 0.03

otter :: n @ 0.52
baker :: n @ 0.18
kite :: n @ 0.06
drum :: n @ 0.03
barn :: n @ 0.02
sleepy :: =n n @ 0.11
striped :: =n n @ 0.03
behind :: =d n= n @ 0.05
