; RUN: not %opt -passes=tessera-lower -disable-output %s 2>&1 | FileCheck %s
; CHECK: error: {{.*}}malformed operation 'tessera.teleport': this version of Tessera does not define it

declare void @tessera.teleport()

define void @f() {
  call void @tessera.teleport()
  ret void
}
