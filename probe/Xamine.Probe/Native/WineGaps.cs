using System.Runtime.InteropServices;

namespace Xamine.Probe.Native;

/// <summary>
/// Lets the calls that only decorate a window succeed under Wine. Wine answers them with "not implemented", which
/// ends an app that checks the result.
/// </summary>
public static class WineGaps
{
    private const uint ReadWriteExecute = 0x40;

    // This is "xor eax, eax; ret", which returns S_OK on x64.
    private static readonly byte[] ReturnSuccess = [0x31, 0xC0, 0xC3];

    private static readonly string[][] Decorations =
    [
        ["uxtheme.dll", "SetWindowThemeAttribute"],
        ["dwmapi.dll", "DwmEnableBlurBehindWindow"],
        ["dwmapi.dll", "DwmExtendFrameIntoClientArea"],
        ["dwmapi.dll", "DwmSetWindowAttribute"],
    ];

    public static void Fill()
    {
        var isWine = GetProcAddress(LoadLibrary("ntdll.dll"), "wine_get_version") != IntPtr.Zero;
        if (!isWine || Environment.GetEnvironmentVariable("PROCESSOR_ARCHITECTURE") != "AMD64")
            return;
        var size = (UIntPtr)ReturnSuccess.Length;
        foreach (var call in Decorations)
        {
            var code = GetProcAddress(LoadLibrary(call[0]), call[1]);
            if (code == IntPtr.Zero || !VirtualProtect(code, size, ReadWriteExecute, out var protection))
                continue;
            Marshal.Copy(ReturnSuccess, 0, code, ReturnSuccess.Length);
            VirtualProtect(code, size, protection, out _);
        }
    }

    [DllImport("kernel32.dll", CharSet = CharSet.Unicode)]
    private static extern IntPtr LoadLibrary(string name);

    [DllImport("kernel32.dll", CharSet = CharSet.Ansi, BestFitMapping = false)]
    private static extern IntPtr GetProcAddress(IntPtr library, string name);

    [DllImport("kernel32.dll")]
    private static extern bool VirtualProtect(IntPtr address, UIntPtr size, uint protection, out uint previous);
}
