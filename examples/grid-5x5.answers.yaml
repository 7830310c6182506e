# Figure 3.2: the random policy, row by row.
- given: {policy: uniform}
  values: [ 3.3,  8.8,  4.4,  5.3,  1.5,
            1.5,  3.0,  2.3,  1.9,  0.5,
            0.1,  0.7,  0.7,  0.4, -0.4,
           -1.0, -0.4, -0.4, -0.6, -1.2,
           -1.9, -1.3, -1.2, -1.4, -2.0]
# Figure 3.5: the optimum.
- values: [22.0, 24.4, 22.0, 19.4, 17.5,
           19.8, 22.0, 19.8, 17.8, 16.0,
           17.8, 19.8, 17.8, 16.0, 14.4,
           16.0, 17.8, 16.0, 14.4, 13.0,
           14.4, 16.0, 14.4, 13.0, 11.7]
# Exercise 3.24: the value of A, to three places and as a formula.
- values: {r0c1: 24.419}
- given: {symbol: gamma=0.89..0.91}
  values: {r0c1: 10/(1 - γ^5)}
