# ghost
«key|name»: it's «ref|plain»#«ref|text» # ghost
«key|jobs»:
  «key jobs/build-all|build-all»: &«constant|base»
    deep: "ghost \"
      ghost"
  «key jobs/script|script»: |
    inner: don't «ref|hide» # «ref|this»
  "«key jobs/quoted|quoted»": ['ghost''s', «directive|true»]
«key|list»:
- item: 1
  other: *«ref|base»
«key last|last»: http://example.org
