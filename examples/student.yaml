name: The student
description: >-
  Three classes stand between a student and a pass worth 10. Studying is tiring, Facebook is hard to leave, and an
  evening at the pub may undo some of the work.
source: David Silver, UCL course on reinforcement learning, lecture 2
discount: 1
states:
  FB:
    Facebook: {reward: -1, to: FB}
    Quit: {reward: 0, to: C1}
  C1:
    Facebook: {reward: -1, to: FB}
    Study: {reward: -2, to: C2}
  C2:
    Sleep: {reward: 0, to: End}
    Study: {reward: -2, to: C3}
  C3:
    Study: {reward: 10, to: End}
    Pub: {reward: 1, to: {C1: 0.2, C2: 0.4, C3: 0.4}}
terminal: [End]
