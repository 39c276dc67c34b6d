from bookwarm.cli import main

main()
