from smaflow.cli import main

main()
