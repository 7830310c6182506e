# The stakes of figure 4.3 that exercise 4.8 asks about: everything at 50, but only 1 at 51.
- policy: {25: 25, 50: 50, 51: 1, 75: 25}
# Bold play wins from 50 with one head, from 25 with two, and from 75 with one in two tries.
- values: {25: p^2, 50: p, 75: p + (1 - p)p}
