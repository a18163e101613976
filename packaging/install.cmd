@rem Installs or upgrades Xamine for this user. Options: --aliases, --no-path
@"%~dp0xamine.exe" install %*
