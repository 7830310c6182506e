# The blog takes its table for Q*.
- q:
    tired: {work: 191.235850, sleep: 189.011403, gym: 172.345570}
    energetic: {work: 213.679738, gym: 210.735850}
    healthier: {work: 241.235850}
# It concludes that Adam should sleep, go to the gym, and then work.
- policy: {tired: sleep, energetic: gym, healthier: work}
