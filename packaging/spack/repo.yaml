repo:
  namespace: lattiq
