using System.IO;

namespace Xamine.Probe.Wpf.Preview;

/// <summary>Applies a theme, and reloads the app's resources when the theme or their documents change.</summary>
internal sealed class Themes(Application app)
{
    private string? _madeFrom;
    private string? _ownMode;

    public bool Apply(ShowCall request)
    {
        var shared = request.Edits.Select(unit => unit.Documents[0])
            .Where(document => document.IsDictionary || document.Class == app.GetType().FullName)
            .ToList();
        var wanted = string.Concat(
            shared.Select(document => document.File + document.Text).Append(request.Theme).Append(request.Culture));
        if (wanted != _madeFrom)
        {
            _madeFrom = null;
            Load(shared.Find(document => !document.IsDictionary));
            ApplyTheme(request);
            _madeFrom = wanted;
        }

        return request.ThemeAddress is not null || request.Theme?.ToLowerInvariant() == "light"
            || (request.Theme?.ToLowerInvariant() == "dark" && _ownMode is not null);
    }

    private static bool IsLightOrDark(ResourceDictionary dictionary)
    {
        var name = Path.GetFileName(dictionary.Source?.OriginalString ?? "");
        return name.Contains("light", StringComparison.OrdinalIgnoreCase)
            || name.Contains("dark", StringComparison.OrdinalIgnoreCase);
    }

    private void Load(XamlDocument? edited)
    {
        PreviewInternals.SetThemeMode(app, "None");
        app.Resources = [];
        if (edited is null)
            PreviewInternals.InitializeAgain(app);
        else
            Documents.Load(edited, app);
        app.ShutdownMode = ShutdownMode.OnExplicitShutdown;
        _ownMode = PreviewInternals.ThemeModeOf(app) is { } mode and not "None" ? mode : null;
    }

    private void ApplyTheme(ShowCall request)
    {
        if (_ownMode is not null)
        {
            PreviewInternals.SetThemeMode(
                app, (request.Theme ?? _ownMode).Equals("dark", StringComparison.OrdinalIgnoreCase) ? "Dark" : "Light");
        }
        if (request.ThemeAddress is not { } address)
            return;
        var merged = app.Resources.MergedDictionaries;
        var theme = new ResourceDictionary { Source = new Uri(address) };
        var usual = merged.FirstOrDefault(IsLightOrDark);
        if (usual is null)
            merged.Add(theme);
        else
            merged[merged.IndexOf(usual)] = theme;
    }
}
