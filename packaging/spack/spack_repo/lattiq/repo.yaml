repo:
  namespace: lattiq
  api: v2.0
