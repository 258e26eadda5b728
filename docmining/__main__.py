from docmining.cli import main

main()
