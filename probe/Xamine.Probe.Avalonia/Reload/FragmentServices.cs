using Avalonia.Markup.Xaml.XamlIl.Runtime;
using Xamine.Probe.Reload;

namespace Xamine.Probe.AvaloniaUi.Reload;

/// <summary>Gives a fragment the names and the ancestors that it would have had in its document.</summary>
internal sealed class FragmentServices(FragmentTarget target, HandlerSource handlers)
    : IServiceProvider, IAvaloniaXamlIlParentStackProvider
{
    private readonly IServiceProvider _usual = XamlIlRuntimeHelpers.CreateRootServiceProviderV3(null);

    public IEnumerable<object> Parents =>
        target.Path.Reverse().Append(handlers).Append(Application.Current).OfType<object>();

    public object? GetService(Type serviceType) => serviceType == typeof(INameScope) ? target.Names
        : serviceType == typeof(IAvaloniaXamlIlParentStackProvider) ? this
        : _usual.GetService(serviceType);
}
