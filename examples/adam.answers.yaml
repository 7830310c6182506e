# The blog's table is right as the Q values after ten sweeps.
- given: {sweeps: 10}
  q:
    tired: {work: 191.235850, sleep: 189.011403, gym: 172.345570}
    energetic: {work: 213.679738, gym: 210.735850}
    healthier: {work: 241.235850}
# The optimum, worked out independently.
- values: {tired: 2000, energetic: 811000/401, healthier: 2050}
  policy: {tired: work, energetic: work}
