# The open cells, row by row from the top.
- values: [0.8516, 0.9078, 0.9578,
           0.8016,         0.7003,
           0.7453, 0.6953, 0.6514, 0.4279]
- {given: {symbol: r=-3..0}, thresholds: [-1.6497, -0.7311, -0.4526, -0.0850]}
