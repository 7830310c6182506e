name: The dice game
description: >-
  A player may quit and take 10, or take 4 and roll a die. A 1 or a 2 ends the game; anything else gives him
  the same choice again.
source: Stanford CS 221, Artificial Intelligence, the lecture on Markov decision processes
unit: dollars
discount: 1
states:
  in:
    stay: {reward: 4, to: {in: 2/3, end: 1/3}}
    quit: {reward: 10, to: end}
terminal: [end]
