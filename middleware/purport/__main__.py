from purport.cli.main import main

main(prog_name="purport")
