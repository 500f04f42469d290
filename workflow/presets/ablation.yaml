# What each part of the groundgram recipe adds, on MSCOCO.
experiments:
  - groundgram
  - ensemble
  - cues_off_at_inference
  - cues_without_grammar
  - without_grounding
  - with_frames
  - without_end
  - without_branch
  - without_late
  - without_complement
  - without_single
  - without_linked
  - without_adjunct
  - without_nearest
  - without_conjunction
  - without_conjuncts
  - without_short_conjunct
  - without_finite
  - without_auxiliary
  - without_objects_first
  - without_subject
data:
  source: download
recipes:
  cues_off_at_inference: {extends: groundgram, parsing: {priors: false}}
  cues_without_grammar: {extends: groundgram, model: {grammar: false}}
  # The recipe reads no frames, so the ratings are all the grounding that it has.
  without_grounding: {extends: groundgram, model: {ratings: false}}
  with_frames: {extends: groundgram, priors: {coupling: {weight: 1}}}
  without_end: {extends: groundgram, priors: {end: null}}
  without_branch: {extends: groundgram, priors: {branch: null}}
  without_late: {extends: groundgram, priors: {late: null}}
  without_complement: {extends: groundgram, priors: {complement: null}}
  without_single: {extends: groundgram, priors: {single: null}}
  without_linked: {extends: groundgram, priors: {linked: null}}
  without_adjunct: {extends: groundgram, priors: {adjunct: null}}
  without_nearest: {extends: groundgram, priors: {nearest: null}}
  without_conjunction: {extends: groundgram, priors: {conjunction: null}}
  without_conjuncts: {extends: groundgram, priors: {conjuncts: null}}
  without_short_conjunct: {extends: groundgram, priors: {short_conjunct: null}}
  without_finite: {extends: groundgram, priors: {finite: null}}
  without_auxiliary: {extends: groundgram, priors: {auxiliary: null}}
  without_objects_first: {extends: groundgram, priors: {objects_first: null}}
  without_subject: {extends: groundgram, priors: {subject: null}}
