using Avalonia.Controls;

namespace Awkward;

public sealed class HostedWindow : NativeControlHost;
