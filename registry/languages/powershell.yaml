# .NET calls, in lower case. Cmdlets are among the programs of shell.yaml.
calls:
  same: "*.getstring *.getbytes *.trim *.tostring *.readtoend *.getstream scriptblock.create"
  path: io.path.combine
  replace: "*.replace"
  decode base64: convert.frombase64string
  encode base64: convert.tobase64string
  variable: environment.getenvironmentvariable
  source environment: environment.getenvironmentvariables
  read: io.file.readalltext io.file.readallbytes
  write: io.file.writealltext io.file.writeallbytes io.file.appendalltext
  http: "*.downloadstring *.downloaddata *.uploadstring *.uploaddata net.webclient.downloadstring net.webclient.uploadstring"
  download: "*.downloadfile"
  evaluate binary: reflection.assembly.load
  connect: net.sockets.tcpclient.new
