"""What a derivation is made of: a maths tree, blocks and scenes. Knows no MDP."""
