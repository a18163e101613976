using System.Runtime.InteropServices;

namespace Xamine.Probe.Wpf;

/// <summary>Sends this process's calls of a system function to a delegate, until it is disposed.</summary>
internal sealed class Detour : IDisposable
{
    private const uint ReadWriteExecute = 0x40;
    private readonly IntPtr _code;
    private readonly byte[] _original;

    private Detour(IntPtr code, int length)
    {
        _code = code;
        _original = new byte[length];
        Marshal.Copy(code, _original, 0, length);
    }

    /// <summary>Returns null if the system does not allow it. The delegate must never be collected.</summary>
    public static Detour? Install(string library, string function, Delegate replacement)
    {
        var code = GetProcAddress(GetModuleHandle(library), function);
        var address = Marshal.GetFunctionPointerForDelegate(replacement);
        // Each is "mov ax, address; jmp ax". No calling convention passes an argument in that register.
        byte[]? jump = Environment.GetEnvironmentVariable("PROCESSOR_ARCHITECTURE") switch
        {
            "AMD64" when IntPtr.Size == 8 => [0x48, 0xB8, .. BitConverter.GetBytes(address.ToInt64()), 0xFF, 0xE0],
            "x86" when IntPtr.Size == 4 => [0xB8, .. BitConverter.GetBytes(address.ToInt32()), 0xFF, 0xE0],
            _ => null,
        };
        if (code == IntPtr.Zero || jump is null)
            return null;
        var detour = new Detour(code, jump.Length);
        return detour.Write(jump) ? detour : null;
    }

    public void Dispose() => Write(_original);

    private bool Write(byte[] bytes)
    {
        var size = (UIntPtr)bytes.Length;
        if (!VirtualProtect(_code, size, ReadWriteExecute, out var protection))
            return false;
        Marshal.Copy(bytes, 0, _code, bytes.Length);
        VirtualProtect(_code, size, protection, out _);
        FlushInstructionCache(new IntPtr(-1), _code, size);
        return true;
    }

    [DllImport("kernel32.dll", CharSet = CharSet.Unicode)]
    private static extern IntPtr GetModuleHandle(string name);

    [DllImport("kernel32.dll", CharSet = CharSet.Ansi, BestFitMapping = false)]
    private static extern IntPtr GetProcAddress(IntPtr library, string name);

    [DllImport("kernel32.dll")]
    private static extern bool VirtualProtect(IntPtr address, UIntPtr size, uint protection, out uint previous);

    [DllImport("kernel32.dll")]
    private static extern bool FlushInstructionCache(IntPtr process, IntPtr address, UIntPtr size);
}
