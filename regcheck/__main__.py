from regcheck.cli.main import main

raise SystemExit(main())
