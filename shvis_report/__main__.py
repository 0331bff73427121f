from shvis_report.commands.app import main

main()
