using Avalonia.Markup.Xaml;
using Avalonia.Markup.Xaml.XamlIl.Runtime;

namespace Xamine.Probe.AvaloniaUi.Reload;

/// <summary>Stands in a fragment for the handlers of one element, and adds them when the element is made.</summary>
public sealed class HandlersExtension(string marker)
{
    public string ProvideValue(IServiceProvider services)
    {
        if (services.GetService(typeof(IAvaloniaXamlIlParentStackProvider)) is IAvaloniaXamlIlParentStackProvider stack
            && services.GetService(typeof(IProvideValueTarget)) is IProvideValueTarget target)
        {
            stack.Parents.OfType<HandlerSource>().First().AddTo(target.TargetObject, marker);
        }
        return marker;
    }
}
