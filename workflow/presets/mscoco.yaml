# MSCOCO captions, at a budget that suits a laptop. Without --data, the paper's files are fetched.
experiments: [groundgram]
data:
  source: download
