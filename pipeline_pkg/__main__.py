from pipeline_pkg.cli.main import main

raise SystemExit(main())
