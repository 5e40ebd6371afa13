title: Format 2
private: [secret.txt]
stages:
  scale:
    run: echo scaling; label > scaled.txt; cat ~/factor >> scaled.txt
    outputs: [scaled.txt]
  noted:
    run: echo one > noted.txt; true
    outputs: [noted.txt]
  signed:
    pass: [TOKEN]
    inputs: [secret.txt]
    run: echo signing; echo signed > signed.txt
    outputs: [signed.txt]
