from transjury.cli import main

main()
