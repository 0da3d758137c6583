from mldatagen.cli.main import main

raise SystemExit(main())
