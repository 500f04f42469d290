# Rebuild the parser's networks into OUT/cues, from the source treebanks in DIR/treebanks and
# DIR/field of --data DIR.
families: [cues]
