# Two ends of ranges of r, as commonly quoted. The policy changes at neither, and their cause is not known.
- {given: {symbol: r=-3..0}, thresholds: [-1.6284, -0.4278]}
# What value iteration in aima-python returns, row by row from the top. It stopped early.
- given: {gamma: 0.9}
  values: [0.50928545646220924, 0.64958064617168676, 0.79536093684710951, 1.0,
           0.39810203830605462,                      0.48643676237737926, -1.0,
           0.29543540628363629, 0.25348746162470537, 0.34461306281476806, 0.12958868267972745]
# A blog's run, which also stopped early.
- given: {gamma: 0.5}
  values: [ 0.00854086,  0.12551955,  0.38243452,  1.,
           -0.04081336,               0.06628399, -1.,
           -0.06241921, -0.05337728, -0.01991461, -0.07463402]
