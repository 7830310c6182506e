# Lists run row by row from the top, past the wall. A policy skips the exits too.
- values: [0.812, 0.868, 0.918,     1,
           0.762,        0.660,    -1,
           0.705, 0.655, 0.611, 0.388]
  policy: [right, right, right,
           up,           up,
           up,    left,  left,  left]
- {given: {symbol: r=-3..0}, thresholds: [-0.085, -0.0221]}
- given: {gamma: 0.9}
  policy: [right, right, right,
           up,           up,
           up,    right, up,    left]
- given: {gamma: 0.9, set: r=-2}
  policy: [right, right, right,
           up,           right,
           right, right, right, up]
