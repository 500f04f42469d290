# The generated demo: config.yaml as it stands.
data:
  source: demo
