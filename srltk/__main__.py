from srltk.cli.main import main

main()
