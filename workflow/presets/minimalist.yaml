# The four experiments of Bruno et al. (2018). Without --data, ParTUT 2.2 is fetched for 3 and 4.
families: [minimalist]
