apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization

resources: [runtime.yaml, panel.yaml]

images:
  - { name: reins, newName: registry.example.com/reins, newTag: 0.1.0 }
