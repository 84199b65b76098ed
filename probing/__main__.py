from probing.cli import main

main()
