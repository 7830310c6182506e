# A student who tosses a coin, and one who does the best.
- given: {policy: uniform}
  values: {FB: -2.3, C1: -1.3, C2: 2.7, C3: 7.4}
- values: {FB: 6, C1: 6, C2: 8, C3: 10}
