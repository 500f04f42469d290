# The generated demo: config.yaml as it stands.
