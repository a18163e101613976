using System.Runtime.InteropServices;

namespace Xamine.Probe.Wpf.Native;

[StructLayout(LayoutKind.Sequential)]
internal struct ComboBoxInfo
{
    public int Size;

    [MarshalAs(UnmanagedType.ByValArray, SizeConst = 9)]
    public int[] AreasAndButtonState;
    public IntPtr Box;
    public IntPtr Edit;
    public IntPtr List;
}
