from exactmdp.cli import main

main()
