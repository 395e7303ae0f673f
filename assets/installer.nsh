; Gives Windows a `countersign` command. This folder is on every user's PATH, so PATH itself is never edited.
!define COMMAND_FILE "$LOCALAPPDATA\Microsoft\WindowsApps\countersign.cmd"

!macro customInstall
  Push $0
  Push $1
  ; cmd reads a batch file in an old code page, so the user's name is left to a variable where it can be.
  StrLen $0 "$LOCALAPPDATA\"
  StrCpy $1 "$INSTDIR" $0
  ${If} $1 == "$LOCALAPPDATA\"
    StrCpy $1 "$INSTDIR" "" $0
    StrCpy $1 "%LOCALAPPDATA%\$1"
  ${Else}
    StrCpy $1 "$INSTDIR"
  ${EndIf}
  CreateDirectory "$LOCALAPPDATA\Microsoft\WindowsApps"
  ; Unlike a prompt, a batch file waits for a windowed program, and passes on its exit code.
  FileOpen $0 "${COMMAND_FILE}" w
  FileWrite $0 '@"$1\${APP_EXECUTABLE_FILENAME}" %*$\r$\n'
  FileClose $0
  Pop $1
  Pop $0
!macroend

!macro customUnInstall
  Delete "${COMMAND_FILE}"
!macroend
