@"%~dp0xamine.exe" uninstall
