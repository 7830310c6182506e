# Figure 4.1: iterative evaluation of the random policy, row by row.
- given: {policy: uniform, sweeps: 1}
  values: -1.0
# The book prints -7/4 as -1.7. An exact half may be rounded either way.
- given: {policy: uniform, sweeps: 2}
  values: [ 0.0, -1.7, -2.0, -2.0,
           -1.7, -2.0, -2.0, -2.0,
           -2.0, -2.0, -2.0, -1.7,
           -2.0, -2.0, -1.7,  0.0]
- given: {policy: uniform, sweeps: 3}
  values: [ 0.0, -2.4, -2.9, -3.0,
           -2.4, -2.9, -3.0, -2.9,
           -2.9, -3.0, -2.9, -2.4,
           -3.0, -2.9, -2.4,  0.0]
- given: {policy: uniform, sweeps: 10}
  values: [ 0.0, -6.1, -8.4, -9.0,
           -6.1, -7.7, -8.4, -8.4,
           -8.4, -8.4, -7.7, -6.1,
           -9.0, -8.4, -6.1,  0.0]
# The limit, and the two Q values of exercise 4.1.
- given: {policy: uniform}
  values: [ 0.0, -14., -20., -22.,
           -14., -18., -20., -20.,
           -20., -20., -18., -14.,
           -22., -20., -14.,  0.0]
  q: {7: {down: -15}, 11: {down: -1}}
