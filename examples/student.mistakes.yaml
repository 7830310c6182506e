# The slide of optimal Q values, as commonly quoted. One of them is wrong.
- q:
    FB: {Facebook: 5, Quit: 6}
    C1: {Facebook: 5, Study: 6}
    C2: {Sleep: 0, Study: 8}
    C3: {Study: 10, Pub: 8.4}
