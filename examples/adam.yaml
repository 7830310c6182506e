name: Adam's working life
description: >-
  Adam earns more when he is rested, and most when he is fit, but sleep earns nothing and the gym has a fee.
  Each payoff depends on the state that he ends up in.
source: A blog's three-state example of Q-value iteration
discount: 0.99
states:
  tired:
    work:
      - {to: tired, p: 1, reward: 20}
    sleep:
      - {to: tired, p: 0.2, reward: 0}
      - {to: energetic, p: 0.8, reward: 0}
    gym:
      - {to: tired, p: 0.5, reward: -10}
      - {to: energetic, p: 0.5, reward: -10}
  energetic:
    work:
      - {to: tired, p: 0.8, reward: 40}
      - {to: energetic, p: 0.2, reward: 30}
    gym:
      - {to: healthier, p: 1, reward: -10}
  healthier:
    work:
      - {to: tired, p: 1, reward: 70}
