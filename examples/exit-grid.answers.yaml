# The lecture's pictures of value iteration, row by row from the top.
- given: {sweeps: 1}
  values: {"(4,3)": 1.00, "(4,2)": -1.00, "*": 0.00}
- given: {sweeps: 2}
  values: {"(4,3)": 1.00, "(4,2)": -1.00, "(3,3)": 0.72, "*": 0.00}
- given: {sweeps: 3}
  values: [0.00, 0.52, 0.78,  1.00,
           0.00,       0.43, -1.00,
           0.00, 0.00, 0.00,  0.00]
- given: {sweeps: 100}
  values: [0.64, 0.74, 0.85,  1.00,
           0.57,       0.57, -1.00,
           0.49, 0.43, 0.48,  0.28]
